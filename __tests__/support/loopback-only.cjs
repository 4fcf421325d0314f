// For `node --require`. Stryker's log server names no host, and so would listen on every interface.
const net = require("node:net");

const { listen } = net.Server.prototype;
net.Server.prototype.listen = function (...given) {
  const namesNothing = given.every((it) => typeof it === "function");
  return listen.apply(this, namesNothing ? [0, "localhost", ...given] : given);
};
