export const all = (selector, root = document) => [...root.querySelectorAll(selector)];
export const make = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);
