import ElementPlus from "element-plus";
import { createPinia, defineStore } from "pinia";
import { createApp, ref, watch } from "vue";
import { createI18n } from "vue-i18n";
import "element-plus/dist/index.css";

const useCities = defineStore("cities", {
  state: () => ({ rows: [] }),
  actions: {
    async load(query) {
      this.rows = await (await fetch(`/api/cities?q=${query}`)).json();
    },
  },
});

createApp({
  setup() {
    const [cities, query] = [useCities(), ref("")];
    watch(query, cities.load, { immediate: true });
    return { cities, query, seat: ref(), isOpen: ref(false), isSettled: ref(false) };
  },
  template: `
    <h2>{{ $t("count", cities.rows.length) }}</h2>
    <el-input id="query" v-model="query" style="width: 200px" />
    <el-select class="seat" v-model="seat" style="width: 140px">
      <el-option value="硬座" />
      <el-option value="卧铺" class="sleeper" />
    </el-select>
    <el-button id="book" type="primary" @click="isOpen = true">订票</el-button>
    <el-table :data="cities.rows" height="250" border>
      <el-table-column prop="name" label="Name" sortable fixed />
      <el-table-column prop="local" label="名称" />
    </el-table>
    <el-pagination :total="40" />
    <el-dialog v-model="isOpen" title="订票" @opened="isSettled = true">
      <p v-if="isSettled" id="ticket">{{ seat }}</p>
    </el-dialog>`,
})
  .use(createPinia())
  .use(createI18n({ legacy: false, locale: "zh", messages: { zh: { count: "{count} 个城市" } } }))
  .use(ElementPlus)
  .mount("#app");
