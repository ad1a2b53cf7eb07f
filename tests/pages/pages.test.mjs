// One process runs them all, so that the site is built once.
import "./report.mjs";
import "./search.mjs";
import "./comparisons.mjs";
import "./site.mjs";
import "./others.mjs";
