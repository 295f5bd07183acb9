<script>
  import { fade } from "svelte/transition";

  let cities = $state();
  let status = $state("");

  async function toggle() {
    cities = cities ? undefined : await (await fetch("/api/cities?q=be")).json();
  }
</script>

<div class="row"><button id="toggle" onclick={toggle}>Toggle</button><output>{status}</output></div>
{#if cities}
  <ul transition:fade={{ duration: 100 }} onintroend={() => (status = "shown")} onoutroend={() => (status = "hidden")}>
    {#each cities as city (city.id)}<li class="good">{city.name}</li>{/each}
  </ul>
{/if}
