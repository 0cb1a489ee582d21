// Runs the shop's receiver on this machine. docs/events.md has the commands.
import { Books, receive } from "./receiver.js";

const { OVATION_WEBHOOK_SECRET, PORT = 3001 } = process.env;
if (!OVATION_WEBHOOK_SECRET) throw new Error("set OVATION_WEBHOOK_SECRET to the server's");

const books = new Books((to, text) => console.log(`To ${JSON.stringify(to)}: ${text}`));
receive(OVATION_WEBHOOK_SECRET, books).listen(Number(PORT), "127.0.0.1");
