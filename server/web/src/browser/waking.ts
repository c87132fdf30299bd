// Noticing that the page has been asleep: hidden, frozen, restored or off the network.

const TICK_MS = 1000;
const FROZEN_MS = 2500;

export function onWaking(wake: () => void): void {
  document.addEventListener("visibilitychange", () => document.hidden || wake());
  addEventListener("pageshow", ({ persisted }) => persisted && wake());
  addEventListener("online", wake);
  // A frozen page may get no event. Some phones stop the monotonic clock meanwhile, so both are compared.
  let [wall, steady] = [Date.now(), performance.now()];
  setInterval(() => {
    const gap = Math.max(Date.now() - wall, performance.now() - steady);
    [wall, steady] = [Date.now(), performance.now()];
    if (gap > FROZEN_MS && !document.hidden) wake();
  }, TICK_MS);
}
