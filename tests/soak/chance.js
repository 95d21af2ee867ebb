export const between = (low, high) => low + Math.random() * (high - low);
export const pick = (items) => items[Math.floor(Math.random() * items.length)];
