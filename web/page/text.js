// Quantities as people read them.

const scaled = units => quantity => {
  const [name, size] = units.findLast(([, size]) => quantity >= size) ?? units[0];
  const number = quantity / size;
  return (number < 100 ? Number(number.toPrecision(3)) : Math.round(number)) + name;
};

export const count = scaled([['', 1], ['k', 1e3], ['M', 1e6], ['G', 1e9]]);
export const counted = (quantity, noun) => `${count(quantity)} ${noun}${quantity === 1 ? '' : 's'}`;
export const size = scaled([[' B', 1], [' kB', 2 ** 10], [' MB', 2 ** 20], [' GB', 2 ** 30]]);
export const duration = scaled([[' ms', 1], [' s', 1e3], [' min', 6e4], [' h', 36e5], [' d', 864e5]]);
export const percent = share => `${Math.round(100 * share)}%`;

export function time(millis) {
  const date = new Date(millis ?? NaN);
  return Number.isNaN(date.getTime()) ? 'none yet' : date.toISOString().replace('T', ' ').replace(/\.\d+Z/, '');
}
