// Framework7's markup for the few parts that the phone pages share.
const icon = (name) => `<i class="icon f7-icons">${name}</i>`;
const iconLink = (name) => `<a class="link icon-only">${icon(name)}</a>`;
const navbar = (left, title, right) => `<div class="navbar"><div class="navbar-bg"></div><div class="navbar-inner">
  <div class="left">${iconLink(left)}</div><div class="title">${title}</div><div class="right">${right.map(iconLink).join("")}</div></div></div>`;
const toolbar = (names) => `<div class="toolbar toolbar-bottom"><div class="toolbar-inner">${names.map(iconLink).join("")}</div></div>`;
const list = (title, rows) => `<div class="block-title">${title}</div>
  <div class="list list-strong list-dividers inset"><ul>${rows.map((row) => `<li>${row}</li>`).join("")}</ul></div>`;
const row = (glyph, title, after) => `<div class="item-content"><div class="item-media">${icon(glyph)}</div>
  <div class="item-inner"><div class="item-title">${title}</div><div class="item-after">${after}</div></div></div>`;
const toggle = (id, on) => `<label class="toggle" id="${id}"><input type="checkbox" ${on ? "checked" : ""}><span class="toggle-icon"></span></label>`;
const field = (label, value) => `<div class="item-content item-input"><div class="item-inner"><div class="item-title item-label">${label}</div>
  <div class="item-input-wrap"><input type="text" id="${label}" value="${value}"></div></div></div>`;
const radio = (label, on) => `<label class="item-radio item-radio-icon-start item-content"><input type="radio" ${on ? "checked" : ""}>
  <i class="icon icon-radio" id="${label}"></i><div class="item-inner"><div class="item-title">${label}</div></div></label>`;

function show(options, bars, content) {
  document.body.innerHTML = `<div id="app"><div class="view view-main"><div class="page">
    ${bars.join("")}<div class="page-content">${content.join("")}</div></div></div></div>`;
  new Framework7({ el: "#app", ...options });
}
