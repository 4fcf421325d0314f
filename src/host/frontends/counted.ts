/** "1 error", "2 errors". */
export const counted = (count: number, name: string): string => `${count} ${name}${count === 1 ? "" : "s"}`;
