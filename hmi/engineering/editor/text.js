export function showText() {}
