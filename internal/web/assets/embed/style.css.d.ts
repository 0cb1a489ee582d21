// The server bundles this one stylesheet as text.

declare const text: string;
export default text;
