export const bobing = {
  title: "bobing",
  tagline: "",
};
