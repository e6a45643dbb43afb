// The two reasons for which the site may be unable to start.

export const TOO_OLD =
  "This browser is too old to run SEAC. It needs Chrome 112, Firefox 121, Safari 18.2 or later.";

export function downloadFailure(name: string): Error {
  return new Error(`${name} could not be downloaded. Check the connection, and try again.`);
}
