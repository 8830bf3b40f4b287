// A click on a column's title sorts by it. Empty cells stay last.
for (const header of document.querySelectorAll("th")) {
  header.addEventListener("click", () => {
    const direction = header.ariaSort === "ascending" ? -1 : 1;
    for (const other of header.parentElement.cells) other.ariaSort = null;
    header.ariaSort = direction > 0 ? "ascending" : "descending";

    const body = header.closest("table").tBodies[0];
    const rows = [...body.rows].sort((first, second) => {
      const [a, b] = [first, second].map((row) => row.cells[header.cellIndex]);
      if (!a.textContent || !b.textContent) return !a.textContent - !b.textContent;
      const byValue = a.dataset.value - b.dataset.value;
      return direction * (Number.isNaN(byValue) ? a.textContent.localeCompare(b.textContent, "en", { numeric: true }) : byValue);
    });
    for (const row of rows) body.append(row);
  });
}
