import { Button, Cell, Field, NavBar, Popup, Tab, Tabs } from "vant";
import { createApp, ref } from "vue";
import { createI18n } from "vue-i18n";
import "vant/lib/index.css";

const i18n = createI18n({
  legacy: false,
  locale: "zh-CN",
  numberFormats: { "zh-CN": { fare: { style: "currency", currency: "CNY" } } },
  datetimeFormats: {
    "zh-CN": { day: { year: "numeric", month: "long", day: "numeric", timeZone: "Asia/Shanghai" } },
  },
});

const app = createApp({
  setup: () => ({
    name: ref(""),
    isOpen: ref(false),
    isSettled: ref(false),
    departure: new Date("2025-01-28T20:00Z"),
  }),
  template: `
    <van-nav-bar title="结账" left-arrow />
    <van-tabs><van-tab title="单程" /><van-tab title="往返" /></van-tabs>
    <van-cell id="fare" title="票价" :value="$n(1553.5, 'fare')" is-link />
    <van-field id="name" v-model="name" label="乘客" />
    <van-button id="pay" type="primary" @click="isOpen = true">支付</van-button>
    <van-popup v-model:show="isOpen" position="bottom" round style="height: 30%" @opened="isSettled = true">
      <p v-if="isSettled" id="ticket">{{ name }} {{ $d(departure, "day") }}</p>
    </van-popup>`,
});
for (const plugin of [Button, Cell, Field, NavBar, Popup, Tab, Tabs, i18n]) app.use(plugin);
app.mount("#app");
