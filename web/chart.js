// A bar for each day, drawn by uPlot.
import { h } from './dom.js';
import uPlot from './vendor/uplot.js';

const HEIGHT = 200;
const DAY_SECONDS = 86400;
const TICK_DAYS = [1, 2, 7, 14, 30, 90, 365];

/** @typedef {{label: string, colour: string, values: number[]}} Series `colour` names a CSS variable. */

/** @param {number} seconds */
const dayName = (seconds) => new Date(seconds * 1000).toLocaleDateString('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });

/** A canvas knows no variables, so an element works the colour out. @param {string} variable */
const themed = (variable) => () => {
  const probe = document.body.appendChild(h('i'));
  probe.style.color = `var(${variable})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
};

/** @param {number[]} days @param {Series[]} series @param {(value: number) => string} format @returns {uPlot.Options} */
function optionsFor(days, series, format) {
  const axis = { stroke: themed('--muted'), font: '11px Inter, system-ui, sans-serif', ticks: { show: false } };
  return {
    width: 0,
    height: HEIGHT,
    cursor: { y: false, points: { show: false }, drag: { x: false } },
    scales: {
      x: { time: false, range: (_, first, last) => [first - DAY_SECONDS / 2, last + DAY_SECONDS / 2] },
      y: { range: (_, __, most) => [0, 1.1 * most || 1] },
    },
    axes: [
      { ...axis, size: 28, space: 64, grid: { show: false }, incrs: TICK_DAYS.map((step) => step * DAY_SECONDS), values: (_, ticks) => ticks.map(dayName) },
      { ...axis, size: 60, space: 40, grid: { stroke: themed('--line'), width: 1 }, values: (_, ticks) => ticks.map(format) },
    ],
    series: [
      { label: 'Day', value: (_, __, ___, index) => (index === null ? 'all' : dayName(days[index])) },
      ...series.map(({ label, colour, values }) => ({
        label,
        width: 0,
        fill: themed(colour),
        points: { show: false },
        paths: uPlot.paths.bars?.({ size: [0.7, 40] }),
        /** @type {uPlot.Series.Value} */
        value: (_, __, ___, index) => format(index === null ? values.reduce((sum, value) => sum + value, 0) : values[index]),
      })),
    ],
  };
}

/**
 * Stacks the series, the first on top.
 * @param {string} title @param {string[]} dates Each YYYY-MM-DD, in order. @param {Series[]} series @param {(value: number) => string} format
 */
export function dailyChart(title, dates, series, format) {
  const days = dates.map((date) => Date.parse(date) / 1000);
  const tops = series.map((_, layer) => days.map((__, day) => series.slice(layer).reduce((sum, { values }) => sum + values[day], 0)));
  const frame = h('div', { class: 'chart', role: 'group', 'aria-label': title });
  const chart = new uPlot(optionsFor(days, series, format), [days, ...tops], frame);

  const removed = new AbortController();
  const redraw = () => chart.redraw(false, true);
  addEventListener('themechange', redraw, { signal: removed.signal });
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', redraw, { signal: removed.signal });
  new ResizeObserver((_, observer) => {
    if (frame.isConnected) return chart.setSize({ width: frame.clientWidth, height: HEIGHT });
    observer.disconnect();
    removed.abort();
    chart.destroy();
  }).observe(frame);
  return frame;
}
