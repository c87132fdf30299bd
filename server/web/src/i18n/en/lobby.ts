export const lobby = {
  title: "lobby",
  tagline: "",
};
