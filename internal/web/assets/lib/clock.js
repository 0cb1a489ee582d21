// The server's time, since a phone's clock may be wrong.

let offsetMs = 0;

export function serverNow() {
  return Date.now() + offsetMs;
}

/**
 * The Date header is cut to whole seconds and was written during the request, so it bounds the offset.
 * @param {Response} response @param {number} sentAt
 */
export function noteServerTime(response, sentAt) {
  const written = Date.parse(response.headers.get("Date") ?? "");
  const least = written - Date.now();
  const most = written + 1000 - sentAt;
  if (offsetMs < least || offsetMs > most) offsetMs = (least + most) / 2;
}
