export { createSlackDirectory, type SlackDirectory } from "./directory.ts";
export { listenForHome } from "./home.ts";
export { listenToSlack, type SlackListener } from "./listen.ts";
export { createSlackSurface } from "./surface.ts";
