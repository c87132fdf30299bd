export const organiser = {
  title: "Organiser",
};
