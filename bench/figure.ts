export interface Figure {
  name: string;
  value: number;
  /** In words, such as "at most 2". */
  target: string;
  met: boolean;
}

export function atMost(name: string, value: number, limit: number): Figure {
  return { name, value, target: `at most ${limit}`, met: value <= limit };
}

export function atLeast(name: string, value: number, limit: number): Figure {
  return { name, value, target: `at least ${limit}`, met: value >= limit };
}
