// A worker, since a browser lets a hidden tab's own timers fire only once a minute.

let timer;

self.onmessage = ({ data: milliseconds }) => {
  clearTimeout(timer);
  timer = setTimeout(() => self.postMessage(null), milliseconds);
};
