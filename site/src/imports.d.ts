declare module "*.css";

declare module "*.html" {
  const markup: string;
  export default markup;
}
