// Draws each figure that the server described, in the workbench's colours.
const axis = { gridcolor: "#e9edf2", zerolinecolor: "#c5cdd6", automargin: true };

for (const chart of document.querySelectorAll("[data-figure]")) {
  const { data, layout = {} } = JSON.parse(chart.dataset.figure);
  const styled = {
    font: { family: getComputedStyle(chart).fontFamily, size: 12, color: "#44515f" },
    colorway: ["#1d62b9", "#d98a1f", "#2c8a57", "#b3382c", "#6b7786"],
    margin: { l: 8, r: 8, t: 8, b: 8 },
    legend: { orientation: "h", y: 1, yanchor: "bottom" },
    hovermode: "closest",
    ...layout,
    xaxis: { ...axis, ...layout.xaxis },
    yaxis: { ...axis, ...layout.yaxis },
  };
  Plotly.newPlot(chart, data, styled, { responsive: true, displayModeBar: false }).then(() =>
    chart.on("plotly_click", ({ points: [point] }) => {
      const link = point.customdata?.[0];
      if (link?.startsWith("/")) location.assign(link);
    }),
  );
}
