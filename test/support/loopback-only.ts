import net from "node:net";

const LOOPBACK = /^(localhost|127(\.\d+){3}|::1|\[::1\])$/;
// oxlint-disable-next-line typescript/unbound-method
const connect = net.Socket.prototype.connect;

// A forgotten base URL must fail its test before a packet leaves the machine.
net.Socket.prototype.connect = function (...args) {
  const [first, second] = Array.isArray(args[0]) ? args[0] : args;
  const host = typeof first === "object" ? first.host : second;
  if (typeof host === "string" && !LOOPBACK.test(host)) throw new Error(`A test tried to reach ${host}.`);
  return connect.apply(this, args);
};
