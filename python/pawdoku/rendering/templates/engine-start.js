// The engine knows all the rules. `packed` is its module, gzipped and in base 64.
function startEngine(packed) {
  const bytes = Uint8Array.from(atob(packed), (byte) => byte.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return load(new Response(unpacked).arrayBuffer());
}
