export const records = {
  title: "records",
  tagline: "",
};
