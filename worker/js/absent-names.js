// What Chromium has here and tabscope lacks. tests/glue/record-absent-names.mjs writes this file.

module.exports = {
  Performance: `
    clearResourceTimings setResourceTimingBufferSize`,
  SubtleCrypto: `
    decapsulateBits decapsulateKey decrypt deriveBits deriveKey encapsulateBits encapsulateKey encrypt
    exportKey generateKey getPublicKey importKey sign unwrapKey verify wrapKey`,
  WorkerNavigator: `
    connection deviceMemory gpu hid mediaCapabilities permissions serial storageBuckets usb`,
  globalThis: `
    AudioData AudioDecoder AudioEncoder BackgroundFetchManager BackgroundFetchRecord
    BackgroundFetchRegistration CSSKeywordValue CSSMathClamp CSSMathInvert CSSMathMax CSSMathMin
    CSSMathNegate CSSMathProduct CSSMathSum CSSMathValue CSSNumericArray CSSNumericValue CSSSkewX
    CSSSkewY CSSStyleValue CSSUnitValue CSSUnparsedValue Cache CacheStorage CanvasGradient CanvasPattern
    CompressionStream CreateMonitor CropTarget CryptoKey DOMMatrix DOMMatrixReadOnly DOMPoint
    DOMPointReadOnly DOMQuad DOMRect DOMRectReadOnly DecompressionStream EncodedAudioChunk
    EncodedVideoChunk FileSystemDirectoryHandle FileSystemFileHandle FileSystemHandle FileSystemObserver
    FileSystemSyncAccessHandle FileSystemWritableFileStream FontFace FontFaceSet GPU GPUAdapter
    GPUAdapterInfo GPUBindGroup GPUBindGroupLayout GPUBuffer GPUBufferUsage GPUCanvasContext
    GPUColorWrite GPUCommandBuffer GPUCommandEncoder GPUCompilationInfo GPUCompilationMessage
    GPUComputePassEncoder GPUComputePipeline GPUDevice GPUDeviceLostInfo GPUError GPUExternalTexture
    GPUInternalError GPUMapMode GPUOutOfMemoryError GPUPipelineError GPUPipelineLayout GPUQuerySet
    GPUQueue GPURenderBundle GPURenderBundleEncoder GPURenderPassEncoder GPURenderPipeline GPUSampler
    GPUShaderModule GPUShaderStage GPUSupportedFeatures GPUSupportedLimits GPUTexture GPUTextureUsage
    GPUTextureView GPUUncapturedErrorEvent GPUValidationError HID HIDConnectionEvent HIDDevice
    HIDInputReportEvent IdleDetector ImageBitmap ImageBitmapRenderingContext ImageData ImageDecoder
    ImageTrack ImageTrackList MediaCapabilities MediaSource MediaSourceHandle NavigationPreloadManager
    NavigatorUAData NetworkInformation Notification Observable OffscreenCanvas
    OffscreenCanvasRenderingContext2D Origin PERSISTENT Path2D PerformanceResourceTiming
    PerformanceServerTiming PeriodicSyncManager PermissionStatus Permissions PressureObserver
    PressureRecord PushManager PushSubscription PushSubscriptionOptions QuotaExceededError RTCDataChannel
    RTCEncodedAudioFrame RTCEncodedVideoFrame RTCRtpScriptTransformer RTCTransformEvent ReportBody
    ReportingObserver RestrictionTarget SecurityPolicyViolationEvent Serial SerialPort
    ServiceWorkerRegistration SourceBuffer SourceBufferList StorageBucket StorageBucketManager Subscriber
    SyncManager TEMPORARY Temporal TextMetrics TrustedHTML TrustedScript TrustedScriptURL
    TrustedTypePolicy TrustedTypePolicyFactory URLPattern USB USBAlternateInterface USBConfiguration
    USBConnectionEvent USBDevice USBEndpoint USBInTransferResult USBInterface
    USBIsochronousInTransferPacket USBIsochronousInTransferResult USBIsochronousOutTransferPacket
    USBIsochronousOutTransferResult USBOutTransferResult UserActivation VideoColorSpace VideoDecoder
    VideoEncoder VideoFrame WGSLLanguageFeatures WebAssembly WebGL2RenderingContext WebGLActiveInfo
    WebGLBuffer WebGLContextEvent WebGLFramebuffer WebGLObject WebGLProgram WebGLQuery WebGLRenderbuffer
    WebGLRenderingContext WebGLSampler WebGLShader WebGLShaderPrecisionFormat WebGLSync WebGLTexture
    WebGLTransformFeedback WebGLUniformLocation WebGLVertexArrayObject WebSocketError WebSocketStream
    WebTransport WebTransportBidirectionalStream WebTransportDatagramDuplexStream WebTransportError
    caches cancelAnimationFrame createImageBitmap fonts requestAnimationFrame when`,
};
