import $ from "jquery";
import "../common.css";
import "./table.css";

function toRow(city) {
  const cells = [city.name, city.local, city.people].map((text) => $("<td>").text(text));
  return $("<tr>", { id: city.name }).data("city", city).append(cells);
}

$(() => {
  $.getJSON("/api/cities").done((cities) => $("tbody").append(cities.map(toRow)));

  $("table")
    .on("click", "th", function () {
      const valueOf = (row) => $(row).data("city")[$(this).data("key")];
      const rows = $("tbody tr").get();
      $("tbody").append(rows.sort((a, b) => (valueOf(a) < valueOf(b) ? -1 : 1)));
    })
    .on("click", "tbody tr", function () {
      $(this).toggleClass("bad");
    });

  $("#filter").on("keyup", function () {
    $("tbody tr").hide().filter(`:contains(${this.value})`).show();
  });

  $("form").on("submit", function (event) {
    event.preventDefault();
    const visible = $("tbody tr:visible").length;
    $.post("/api/echo", `${$(this).serialize()}&${$.param({ visible })}`).then(({ fields }) =>
      $("#notice")
        .text(`Saved ${fields.visible} rows for ${fields.filter} from ${fields.from}`)
        .slideDown(50, () => $("#notice").addClass("settled")),
    );
  });
});
