/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function startTimer(ms: number, onTime: () => void): NodeJS.Timeout {
  return setTimeout(onTime, Math.min(ms, LONGEST_TIMER_MS));
}
