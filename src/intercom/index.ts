export { type IntercomListener, listenToIntercom, type ListenOptions } from "./listen.ts";
export { createIntercomSurface } from "./surface.ts";
