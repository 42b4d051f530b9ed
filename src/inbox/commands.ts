import type { Message } from "../base/message.ts";
import type { Task } from "../base/task.ts";

/** A request that is about Knack itself. It resolves to the reply, or to undefined if the message is not for it. */
export type Command = (task: Task) => Promise<Message | undefined>;
