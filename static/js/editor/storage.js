// Keeps unsaved edits in localStorage. It is written on every keystroke, since iOS gives a page no warning
// before it closes.

export function store(name, text) {
  try {
    if (text) localStorage.setItem(name, text);
    else localStorage.removeItem(name);
  } catch {
    // With storage full or forbidden, the page still has the text, and says that it is not saved.
  }
}

// The names and texts of all that is stored under a prefix.
export function stored(prefix) {
  try {
    return Object.entries(localStorage).filter(([name]) => name.startsWith(prefix));
  } catch {
    return [];
  }
}
