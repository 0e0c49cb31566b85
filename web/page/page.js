// Draws the jobs once a second. Names are users' text, so they only ever become text nodes.

import {bottleneck, splitsOf, stages, withRates} from './analysis.js';
import {count, duration, percent, size, time} from './text.js';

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
const fact = (term, ...value) => [element('dt', term), element('dd', ...value)];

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
      node.state_entries > 0 && fact('state', `${size(node.state_bytes)}, ${count(node.state_entries)} keys`),
      node.watermark !== null && fact('time', time(node.watermark)),
      dropped.map(([reason, rows]) => fact('dropped', element('span.alert', `${count(rows)} ${reason}`))).flat()));
  result.classList.toggle('bottleneck', isBottleneck);
  result.classList.toggle('ended', node.ended);
  result.dataset.id = node.id;
  return result;
}

/** The cards must have been laid out. */
function drawEdges(graph, nodes) {
  const cards = new Map([...graph.querySelectorAll('.node')].map(card => [Number(card.dataset.id), card]));
  const edges = nodes.flatMap(node => node.inputs.flatMap((input, index) => {
    const [from, to, sender] = [cards.get(input.from), cards.get(node.id), nodes[input.from]];
    const [x1, y1] = [from.offsetLeft + from.offsetWidth, from.offsetTop + from.offsetHeight / 2];
    const [x2, y2] = [to.offsetLeft, to.offsetTop + to.offsetHeight * (index + 1) / (node.inputs.length + 1)];
    const state = sender.waiting > 0.2 ? 'waiting' : sender.rate > 0 ? 'flowing' : '';
    const d = `M${x1},${y1} C${(x1 + x2) / 2},${y1} ${(x1 + x2) / 2},${y2} ${x2},${y2} m-7,-4 l6,4 l-6,4`;
    return [shape('path', {d, class: state}), shape('text', {x: x2 - 8, y: y2 - 7}, input.routing)];
  }));
  graph.prepend(shape('svg', {}, ...edges));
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

function jobSection(job, nodes) {
  const slowest = bottleneck(nodes);
  const splits = splitsOf(nodes);
  const stuck = splits.find(split => split.stuck);
  return element('section.job',
    element('h2', name('span', job.name), element(`span.badge.${job.status}`, job.status.toLowerCase())),
    element('p.quiet', `job ${job.id} · ${duration(1000 * job.seconds)} · ${checkpointText(job.checkpoints)}`),
    slowest && element('p.finding', `The bottleneck is ${slowest.name}, which is ${percent(slowest.busy)} busy.`),
    stuck && element('p.finding', `The watermark is held back by ${stuck.source} (${stuck.name}), which is silent. ` +
                                  "Set 'table.exec.source.idle-timeout' to go on without it."),
    element('div.graph', stages(nodes).map(stage => element('div.stage', stage.map(node => card(node, node === slowest))))),
    splits.length > 0 && splitTable(splits));
}

function draw(jobs, earlier) {
  const main = document.getElementById('jobs');
  const scrolled = [...main.querySelectorAll('.graph')].map(graph => graph.scrollLeft);
  const nodes = jobs.map(job => withRates(job, earlier.find(other => other.id === job.id)));
  main.replaceChildren(...jobs.map((job, i) => jobSection(job, nodes[i])));
  if (jobs.length === 0) main.append(element('h2.quiet', 'No job has started.'));
  main.querySelectorAll('.graph').forEach((graph, i) => {
    drawEdges(graph, nodes[i]);
    graph.scrollLeft = scrolled[i] ?? 0;
  });
}

async function refresh(earlier) {
  const jobs = await fetch('jobs.json').then(response => response.json()).catch(() => null);
  document.getElementById('connection').textContent = jobs ? '' : 'weir does not answer. This is the last that it said.';
  setTimeout(refresh, 1000, jobs ?? earlier);
  // Drawing would take away a selection that is about to be copied.
  if (jobs && document.getSelection().isCollapsed) draw(jobs, earlier);
}

refresh([]);
