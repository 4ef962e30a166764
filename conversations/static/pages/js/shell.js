// What every page has.
import "./copy.js";
import "./disclosure.js";
import "./hide.js";
import "./reminder.js";
import "./writing.js";
