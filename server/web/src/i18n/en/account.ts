export const account = {
  title: "account",
  tagline: "",
};
