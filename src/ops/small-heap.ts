// On a large machine V8 lets garbage grow to several times the live heap, which would double the bot's memory.
// The young generation never shrinks again, so this has to be imported before anything else.
import { setFlagsFromString } from "node:v8";

setFlagsFromString("--semi-space-growth-factor=1");
setFlagsFromString("--heap-growing-percent=30");
setFlagsFromString("--optimize-for-size");
