// The build with the template compiler, which here reads its template from the page.
import { computed, createApp, onMounted, reactive, ref } from "vue/dist/vue.esm-browser.js";
import "../common.css";
import "./cart.css";

const FARES = { second: 10, first: 25 };

const TicketRow = {
  props: { city: Object, count: { type: Number, default: 0 } },
  emits: ["update:count"],
  template: `
    <li :id="city.name" :class="{ good: count > 0 }">
      <span class="city"><slot /></span>
      <button class="less" v-show="count > 0" @click="$emit('update:count', count - 1)">&minus;</button>
      <span class="count">{{ count }}</span>
      <button class="more" @click="$emit('update:count', count + 1)">+</button>
    </li>`,
};

createApp({
  components: { TicketRow },
  setup() {
    const cities = ref([]);
    const counts = reactive({});
    const name = ref("");
    const seat = ref("second");
    const isReturn = ref(false);
    const receipt = ref("");
    const total = computed(() => {
      const tickets = Object.values(counts).reduce((sum, count) => sum + count, 0);
      return tickets * FARES[seat.value] * (isReturn.value ? 2 : 1);
    });

    onMounted(async () => (cities.value = await (await fetch("/api/cities")).json()));

    async function order() {
      const body = new URLSearchParams({ name: name.value, seat: seat.value, total: total.value });
      const { fields } = await (await fetch("/api/echo", { method: "POST", body })).json();
      receipt.value = `${fields.name} paid ${fields.total} for ${fields.seat} class`;
    }

    return { cities, counts, name, seat, isReturn, receipt, total, order, isSettled: ref(false) };
  },
}).mount("#app");
