// Draws the jobs once a second. Names are users' text, so they only ever become text nodes.

import {bottleneck, splitsOf, withRates} from './analysis.js';
import {cardGap, cardWidth, edgesOf, laneWidth, lineAcross, lineDown, stages} from './layout.js';
import {count, counted, duration, percent, size, time} from './text.js';

/** `element('p.quiet', ...children)`. Children that are false are left out. */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const result = document.createElement(tag);
  result.className = classes.join(' ');
  result.append(...children.flat(2).filter(Boolean));
  return result;
}

function shape(tag, attributes, ...children) {
  const result = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [key, value] of Object.entries(attributes)) result.setAttribute(key, value);
  result.append(...children);
  return result;
}

const name = (tag, text) => Object.assign(element(`${tag}.name`, text), {title: text});
const fact = (term, ...value) => element(`div.fact-${term}`, element('dt', term), element('dd', ...value));

function bar(kind, share) {
  const fill = element('div');
  fill.style.width = percent(share);
  return [element(`div.bar.${kind}`, fill), element('span.share', percent(share))];
}

function card(node, isBottleneck) {
  const dropped = Object.entries(node.dropped).filter(([, rows]) => rows > 0);
  const result = element('div.node',
    element('h3', name('span', node.name), element('span.quiet', `×${node.parallelism}`)),
    node.ended ? element('p.rate', 'ended')
               : element('p', element('span.rate', count(Number(node.rate.toFixed(1)))), element('span.quiet', ' rows/s')),
    element('dl',
      fact('busy', bar('busy', node.busy)),
      !node.is_sink && fact('blocked', bar('waiting', node.waiting)),
      fact('rows', count(node.rows)),
      node.state_entries > 0 && fact('state', `${size(node.state_bytes)}, ${counted(node.state_entries, 'key')}`),
      node.watermark !== null && fact('time', time(node.watermark)),
      dropped.map(([reason, rows]) => fact('dropped', element('span.alert', `${count(rows)} ${reason}`)))));
  result.classList.toggle('bottleneck', isBottleneck);
  result.classList.toggle('ended', node.ended);
  return result;
}

/** Cards from left to right if they fit the width, and otherwise a line for each step. */
function drawGraph(graph, nodes) {
  const slowest = bottleneck(nodes);
  const cards = nodes.map(node => card(node, node === slowest));
  const edges = edgesOf(nodes);
  const columns = stages(nodes);
  const fits = columns !== null && columns.length * (cardWidth + cardGap) - cardGap <= graph.clientWidth;
  if (fits) {
    graph.append(...columns.map(column => element('div.stage', column.map(node => cards[node.id]))));
    Object.assign(graph.style, {gap: `${cardGap}px`, gridAutoColumns: `${cardWidth}px`});
  } else {
    graph.append(...cards);
    graph.style.paddingLeft = `${laneWidth * (2 + Math.max(...edges.map(edge => edge.lane)))}px`;
  }
  graph.classList.add(fits ? 'across' : 'down');
  graph.prepend(shape('svg', {}, ...edges.flatMap(edge => {
    const {path, label} = (fits ? lineAcross : lineDown)(cards[edge.from], cards[edge.to], edge);
    const sender = nodes[edge.from];
    const state = sender.ended ? '' : sender.waiting > 0.2 ? 'waiting' : sender.rate > 0 ? 'flowing' : '';
    return [shape('path', {d: path, class: state}), ...(label ? [shape('text', label, edge.routing)] : [])];
  })));
}

function splitTable(splits) {
  const status = split => split.idle ? 'idle' : split.silent >= 1000 ? `silent for ${duration(split.silent)}` : 'reading';
  const behind = split => split.behind > 0 && Number.isFinite(split.behind) ? duration(split.behind) : '';
  return element('table',
    element('tr', ['Source', 'Split', 'Watermark', 'Behind', 'Status'].map(title => element('th', title))),
    splits.map(split => element(split.stuck ? 'tr.alert' : 'tr', name('td', split.source), name('td', split.name),
      [time(split.watermark), behind(split), status(split)].map(text => element('td', text)))));
}

function checkpointText(checkpoints) {
  if (!checkpoints) return 'no checkpoints are stored';
  if (checkpoints.completed === 0) return 'no checkpoint yet';
  return `checkpoint ${checkpoints.completed}, ${duration(checkpoints.age)} ago, ` +
         `stored ${size(checkpoints.bytes)} in ${duration(checkpoints.duration)}`;
}

function stuckText([first, ...others]) {
  const more = others.length > 0 ? ` and by ${others.length} more, which are` : ', which is';
  return `The watermark is held back by ${first.source} (${first.name})${more} silent. ` +
         "If the job waits for it, set 'table.exec.source.idle-timeout'.";
}

function jobSection(job, nodes) {
  const slowest = bottleneck(nodes);
  const splits = splitsOf(nodes);
  const stuck = splits.filter(split => split.stuck);
  return element('section.job',
    element('h2', name('span', job.name), element(`span.badge.${job.status}`, job.status.toLowerCase())),
    element('p.quiet', `job ${job.id} · ${duration(1000 * job.seconds)} · ${checkpointText(job.checkpoints)}`),
    slowest && element('p.finding', `The bottleneck is ${slowest.name}, which is ${percent(slowest.busy)} busy.`),
    stuck.length > 0 && element('p.finding', stuckText(stuck)),
    element('div.graph'),
    splits.length > 0 && splitTable(splits));
}

function draw(jobs, earlier) {
  const main = document.getElementById('jobs');
  const nodes = jobs.map(job => withRates(job, earlier.find(other => other.id === job.id)));
  // The page would scroll up while its graphs are empty.
  main.style.minHeight = `${main.offsetHeight}px`;
  main.replaceChildren(...jobs.map((job, i) => jobSection(job, nodes[i])));
  if (jobs.length === 0) main.append(element('h2.quiet', 'No job has started.'));
  main.querySelectorAll('.graph').forEach((graph, i) => drawGraph(graph, nodes[i]));
  main.style.minHeight = '';
}

async function refresh(earlier) {
  const jobs = await fetch('jobs.json').then(response => response.json()).catch(() => null);
  document.getElementById('connection').textContent = jobs ? '' : 'weir does not answer. This is the last that it said.';
  setTimeout(refresh, 1000, jobs ?? earlier);
  // Drawing would take away a selection that is about to be copied.
  if (jobs && document.getSelection().isCollapsed) draw(jobs, earlier);
}

refresh([]);
