export const doudizhu = {
  title: "doudizhu",
  tagline: "",
};
