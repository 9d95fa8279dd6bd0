--- The globals that need no externs, as a set.

local LANGUAGE = [[
  AggregateError Array ArrayBuffer AsyncDisposableStack Atomics BigInt BigInt64Array
  BigUint64Array Boolean DataView Date DisposableStack Error EvalError FinalizationRegistry
  Float16Array Float32Array Float64Array Function Infinity Int16Array Int32Array Int8Array Intl
  Iterator JSON Map Math NaN Number Object Promise Proxy RangeError ReferenceError Reflect
  RegExp Set SharedArrayBuffer String SuppressedError Symbol SyntaxError Temporal TypeError
  URIError Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakRef WeakSet
  decodeURI decodeURIComponent encodeURI encodeURIComponent escape eval globalThis isFinite
  isNaN parseFloat parseInt undefined unescape
]]

--- What browsers and Node.js both have.
local PLATFORM = [[
  AbortController AbortSignal Blob BroadcastChannel ByteLengthQueuingStrategy CompressionStream
  CountQueuingStrategy Crypto CryptoKey CustomEvent DOMException DecompressionStream Event
  EventTarget File FormData Headers MessageChannel MessageEvent MessagePort Performance
  ReadableStream Request Response SubtleCrypto TextDecoder TextDecoderStream TextEncoder
  TextEncoderStream TransformStream URL URLSearchParams WebAssembly WebSocket WritableStream
  atob btoa clearInterval clearTimeout console crypto fetch navigator performance queueMicrotask
  setInterval setTimeout structuredClone
]]

return require "irhost.set_of"(LANGUAGE .. PLATFORM)
