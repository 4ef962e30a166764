// The chat page and the hold.
import "./evidence.js";
import "./record.js";
import "./report.js";
import "./turns.js";
