// Prints the scenario's hashes from a WebAssembly build: node run.mjs FILE.wasm
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const bytes = [];
for (let byte; (byte = instance.exports.report_byte(bytes.length)); ) bytes.push(byte);
process.stdout.write(Buffer.from(bytes));
