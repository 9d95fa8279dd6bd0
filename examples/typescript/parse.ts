enum Outcome { Parsed, Failed }

export function parse(text: any, seen: Array<string | null>): Outcome {
  try {
    seen.push(JSON.parse(text as string));
    return Outcome.Parsed;
  } catch (error) {
    return Outcome.Failed; // not JSON
  }
}
