export const party = {
  final: "Grand Final",
  table: (number: number) => `Table ${number}`,
};
