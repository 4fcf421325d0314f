/** Runs `work` on each item, `count` at a time. After a failure it takes no more, and lets those under way finish. */
export async function inLanes<T>(
  count: number,
  items: Iterator<T> | AsyncIterator<T>,
  work: (item: T) => Promise<void>,
): Promise<void> {
  const failures: unknown[] = [];
  const lane = async (): Promise<void> => {
    for (let next = await items.next(); !next.done && failures.length === 0; next = await items.next())
      await work(next.value);
  };
  await Promise.all(Array.from({ length: count }, () => lane().catch((error) => failures.push(error))));
  if (failures.length > 0) throw failures[0];
}
