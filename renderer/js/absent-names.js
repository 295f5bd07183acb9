// What Chromium has here and tabscope lacks. tests/glue/record-absent-names.mjs writes this file.

module.exports = {
  Document: `
    activeViewTransition alinkColor applets ariaNotify browsingTopics captureEvents customElementRegistry
    designMode exitFullscreen exitPictureInPicture exitPointerLock featurePolicy fgColor
    fragmentDirective fullscreen fullscreenElement fullscreenEnabled hasPrivateToken hasRedemptionRecord
    hasStorageAccess hasUnpartitionedCookieAccess lastModified linkColor moveBefore
    pictureInPictureElement pictureInPictureEnabled pointerLockElement prerendering queryCommandEnabled
    queryCommandIndeterm queryCommandState queryCommandValue releaseEvents
    requestStorageAccess rootElement vlinkColor wasDiscarded xmlEncoding xmlStandalone xmlVersion`,
  DocumentFragment: `
    moveBefore`,
  Element: `
    activeViewTransition ariaActionsElements ariaActiveDescendantElement ariaControlsElements
    ariaDescribedByElements ariaDetailsElements ariaErrorMessageElements ariaFlowToElements
    ariaLabelledByElements ariaNotify computedStyleMap currentCSSZoom customElementRegistry elementTiming
    moveBefore pseudo requestFullscreen requestPointerLock setHTML`,
  HTMLAnchorElement: `
    attributionSrc hrefTranslate interestForElement rev`,
  HTMLAreaElement: `
    attributionSrc interestForElement noHref`,
  HTMLBodyElement: `
    aLink link vLink`,
  HTMLButtonElement: `
    command commandForElement interestForElement`,
  HTMLCanvasElement: `
    captureStream transferControlToOffscreen`,
  HTMLDialogElement: `
    closedBy`,
  HTMLElement: `
    attributeStyleMap autocorrect editContext focusGroup focusGroupStart setConstraints
    stop virtualKeyboardPolicy writingSuggestions`,
  HTMLEmbedElement: `
    getSVGDocument`,
  HTMLIFrameElement: `
    adAuctionHeaders allowPaymentRequest browsingTopics credentialless csp featurePolicy privateToken`,
  HTMLImageElement: `
    attributionSrc browsingTopics hspace longDesc lowsrc vspace`,
  HTMLInputElement: `
    createValueRange dirName incremental showPicker`,
  HTMLLinkElement: `
    blocking imageSizes imageSrcset rev`,
  HTMLMapElement: `
    areas`,
  HTMLMediaElement: `
    addTextTrack buffered canPlayType captureStream controlsList currentTime defaultPlaybackRate
    disableRemotePlayback duration ended error load mediaKeys muted networkState pause paused play
    playbackRate played preload preservesPitch remote seekable seeking setMediaKeys setSinkId sinkId
    srcObject textTracks volume`,
  HTMLMetaElement: `
    scheme`,
  HTMLObjectElement: `
    archive code codeBase codeType contentDocument contentWindow declare getSVGDocument hspace standby
    vspace`,
  HTMLScriptElement: `
    attributionSrc blocking event`,
  HTMLSelectElement: `
    showPicker`,
  HTMLStyleElement: `
    blocking`,
  HTMLTableCellElement: `
    axis ch chOff noWrap`,
  HTMLTableColElement: `
    ch chOff`,
  HTMLTableElement: `
    frame rules summary`,
  HTMLTableRowElement: `
    ch chOff`,
  HTMLTableSectionElement: `
    ch chOff`,
  HTMLTemplateElement: `
    shadowRootCustomElementRegistry shadowRootReferenceTarget shadowRootSlotAssignment`,
  HTMLTextAreaElement: `
    createValueRange dirName`,
  HTMLTrackElement: `
    ERROR LOADED LOADING NONE kind track`,
  HTMLVideoElement: `
    cancelVideoFrameCallback disablePictureInPicture getVideoPlaybackQuality requestPictureInPicture
    requestVideoFrameCallback videoHeight videoWidth`,
  MathMLElement: `
    attributeStyleMap focusGroup focusGroupStart`,
  Navigator: `
    adAuctionComponents canLoadAdAuctionFencedFrame clearAppBadge clearOriginJoinedAdInterestGroups
    clipboard connection cpuPerformance createAuctionNonce credentials deprecatedReplaceInURN
    deprecatedRunAdAuctionEnforcesKAnonymity deprecatedURNToURL deviceMemory devicePosture doNotTrack
    geolocation getBattery getGamepads getInstalledRelatedApps getInterestGroupAdAuctionData getUserMedia
    gpu hid ink javaEnabled joinAdInterestGroup keyboard leaveAdInterestGroup login managed
    mediaCapabilities mediaDevices mediaSession mimeTypes pdfViewerEnabled permissions presentation
    protectedAudience registerProtocolHandler requestMIDIAccess requestMediaKeySystemAccess runAdAuction
    scheduling serial serviceWorker setAppBadge storageBuckets unregisterProtocolHandler
    updateAdInterestGroups usb userActivation vibrate virtualKeyboard wakeLock
    windowControlsOverlay xr`,
  Performance: `
    clearResourceTimings eventCounts interactionCount memory navigation setResourceTimingBufferSize`,
  SVGAElement: `
    interestForElement`,
  SVGClipPathElement: `
    clipPathUnits`,
  SVGElement: `
    attributeStyleMap beginElement beginElementAt endElement endElementAt focusGroup focusGroupStart
    getCurrentTime getSimpleDuration getStartTime setStdDeviation viewportElement`,
  SVGFilterElement: `
    filterUnits primitiveUnits`,
  SVGGeometryElement: `
    pathLength`,
  SVGGradientElement: `
    gradientTransform gradientUnits spreadMethod`,
  SVGGraphicsElement: `
    farthestViewportElement nearestViewportElement requiredExtensions systemLanguage`,
  SVGImageElement: `
    preserveAspectRatio`,
  SVGMarkerElement: `
    markerHeight markerUnits markerWidth orientAngle orientType preserveAspectRatio refX refY
    setOrientToAngle setOrientToAuto`,
  SVGMaskElement: `
    maskContentUnits maskUnits requiredExtensions systemLanguage`,
  SVGPatternElement: `
    patternContentUnits patternTransform patternUnits preserveAspectRatio requiredExtensions
    systemLanguage`,
  SVGPolygonElement: `
    animatedPoints points`,
  SVGPolylineElement: `
    animatedPoints points`,
  SVGRadialGradientElement: `
    fr fx fy`,
  SVGSVGElement: `
    animationsPaused checkEnclosure checkIntersection createSVGAngle createSVGLength createSVGNumber
    createSVGTransform createSVGTransformFromMatrix currentScale currentTranslate deselectAll forceRedraw
    getCurrentTime getEnclosureList getIntersectionList pauseAnimations preserveAspectRatio
    setCurrentTime suspendRedraw unpauseAnimations unsuspendRedraw unsuspendRedrawAll zoomAndPan`,
  SVGStopElement: `
    offset`,
  SVGSymbolElement: `
    preserveAspectRatio`,
  SVGTextContentElement: `
    getCharNumAtPosition getEndPositionOfChar getExtentOfChar getRotationOfChar getStartPositionOfChar
    lengthAdjust selectSubString`,
  SVGTextPathElement: `
    spacing startOffset`,
  SVGTextPositioningElement: `
    dx dy rotate`,
  Screen: `
    availLeft availTop isExtended`,
  ShadowRoot: `
    customElementRegistry fullscreenElement pictureInPictureElement pointerLockElement referenceTarget
    setHTML`,
  SubtleCrypto: `
    decapsulateBits decapsulateKey decrypt deriveBits deriveKey encapsulateBits encapsulateKey encrypt
    exportKey generateKey getPublicKey importKey sign unwrapKey verify wrapKey`,
  globalThis: `
    AbsoluteOrientationSensor Accelerometer AnalyserNode AnimationTrigger Audio AudioBuffer
    AudioBufferSourceNode AudioContext AudioData AudioDecoder AudioDestinationNode AudioEncoder
    AudioListener AudioNode AudioParam AudioParamMap AudioPlaybackStats AudioProcessingEvent
    AudioScheduledSourceNode AudioSinkInfo AudioWorklet AudioWorkletNode AuthenticatorAssertionResponse
    AuthenticatorAttestationResponse AuthenticatorResponse BackgroundFetchManager BackgroundFetchRecord
    BackgroundFetchRegistration BarProp BaseAudioContext BatteryManager BeforeInstallPromptEvent
    BiquadFilterNode BlobEvent BrowserCaptureMediaStreamTrack CSPViolationReportBody CSSContainerRule
    CSSCounterStyleRule CSSFontFaceRule CSSFontFeatureValuesRule CSSFontPaletteValuesRule
    CSSFunctionDeclarations CSSFunctionDescriptors CSSFunctionRule CSSImageValue CSSImportRule
    CSSKeyframeRule CSSKeywordValue CSSLayerBlockRule CSSLayerStatementRule CSSMarginRule CSSMathClamp
    CSSMathInvert CSSMathMax CSSMathMin CSSMathNegate CSSMathProduct CSSMathSum CSSMathValue
    CSSMatrixComponent CSSNamespaceRule CSSNestedDeclarations CSSNumericArray CSSNumericValue CSSPageRule
    CSSPerspective CSSPositionTryDescriptors CSSPositionTryRule CSSPositionValue CSSPropertyRule
    CSSPseudoElement CSSRotate CSSScale CSSScopeRule CSSSkew CSSSkewX CSSSkewY CSSStartingStyleRule
    CSSStyleValue CSSTransformComponent CSSTransformValue CSSTranslate CSSUnitValue CSSUnparsedValue
    CSSVariableReferenceValue CSSViewTransitionRule Cache CacheStorage CanvasCaptureMediaStreamTrack
    CaptureController ChannelMergerNode ChannelSplitterNode ChapterInformation CharacterBoundsUpdateEvent
    Clipboard ClipboardChangeEvent ClipboardItem CloseWatcher CommandEvent
    CompressionStream ConstantSourceNode ContentVisibilityAutoStateChangeEvent ConvolverNode
    CookieChangeEvent CookieStore CookieStoreManager CrashReportContext CreateMonitor Credential
    CredentialsContainer CropTarget CryptoKey DOMError DOMQuad
    DecompressionStream DelayNode DelegatedInkTrailPresenter
    DeviceMotionEventAcceleration DeviceMotionEventRotationRate DevicePosture
    DigitalCredential DocumentPictureInPicture DocumentPictureInPictureEvent
    DynamicsCompressorNode EditContext EncodedAudioChunk EncodedVideoChunk EventCounts External
    EyeDropper FeaturePolicy FederatedCredential Fence FencedFrameConfig FetchLaterResult
    FileSystemDirectoryHandle FileSystemFileHandle FileSystemHandle FileSystemObserver
    FileSystemWritableFileStream FontData FragmentDirective GPU GPUAdapter GPUAdapterInfo GPUBindGroup
    GPUBindGroupLayout GPUBuffer GPUBufferUsage GPUCanvasContext GPUColorWrite GPUCommandBuffer
    GPUCommandEncoder GPUCompilationInfo GPUCompilationMessage GPUComputePassEncoder GPUComputePipeline
    GPUDevice GPUDeviceLostInfo GPUError GPUExternalTexture GPUInternalError GPUMapMode
    GPUOutOfMemoryError GPUPipelineError GPUPipelineLayout GPUQuerySet GPUQueue GPURenderBundle
    GPURenderBundleEncoder GPURenderPassEncoder GPURenderPipeline GPUSampler GPUShaderModule
    GPUShaderStage GPUSupportedFeatures GPUSupportedLimits GPUTexture GPUTextureUsage GPUTextureView
    GPUUncapturedErrorEvent GPUValidationError GainNode Gamepad GamepadButton GamepadEvent
    GamepadHapticActuator Geolocation GeolocationCoordinates GeolocationPosition GeolocationPositionError
    GravitySensor Gyroscope HID HIDConnectionEvent HIDDevice HIDInputReportEvent HTMLAllCollection
    HTMLCameraElement HTMLDirectoryElement HTMLFencedFrameElement
    HTMLGeolocationElement HTMLMarqueeElement HTMLMicrophoneElement
    HTMLSelectedContentElement HTMLUserMediaElement Highlight HighlightRegistry IIRFilterNode
    IdentityCredential IdentityCredentialError IdentityProvider IdleDetector ImageBitmapRenderingContext
    ImageCapture ImageDecoder ImageTrack ImageTrackList Ink InputDeviceCapabilities InputDeviceInfo
    IntegrityViolationReportBody InteractionContentfulPaint InterestEvent Keyboard KeyboardLayoutMap
    LanguageDetector LanguageModel LargestContentfulPaint LaunchParams LaunchQueue LayoutShift
    LayoutShiftAttribution LinearAccelerationSensor MIDIAccess MIDIConnectionEvent MIDIInput MIDIInputMap
    MIDIMessageEvent MIDIOutput MIDIOutputMap MIDIPort MediaCapabilities MediaDeviceInfo MediaDevices
    MediaElementAudioSourceNode MediaEncryptedEvent MediaError MediaKeyMessageEvent MediaKeySession
    MediaKeyStatusMap MediaKeySystemAccess MediaKeys MediaList MediaMetadata
    MediaRecorder MediaSession MediaSource MediaSourceHandle MediaStream MediaStreamAudioDestinationNode
    MediaStreamAudioSourceNode MediaStreamEvent MediaStreamTrack MediaStreamTrackAudioStats
    MediaStreamTrackEvent MediaStreamTrackGenerator MediaStreamTrackProcessor MediaStreamTrackVideoStats
    MimeType MimeTypeArray NavigateEvent Navigation NavigationActivation
    NavigationCurrentEntryChangeEvent NavigationDestination NavigationHistoryEntry
    NavigationPrecommitController NavigationPreloadManager NavigationTransition NavigatorLogin
    NavigatorManagedData NavigatorUAData NetworkInformation NodeRange NotRestoredReasonDetails
    NotRestoredReasons Notification OTPCredential Observable OfflineAudioCompletionEvent
    OfflineAudioContext OpaqueRange OrientationSensor Origin OscillatorNode OverconstrainedError
    PERSISTENT PageRevealEvent PageSwapEvent PannerNode PasswordCredential PaymentAddress PaymentManager
    PaymentMethodChangeEvent PaymentRequest PaymentRequestUpdateEvent PaymentResponse
    PerformanceElementTiming PerformanceEventTiming PerformanceLongAnimationFrameTiming
    PerformanceLongTaskTiming PerformanceNavigation PerformancePaintTiming PerformanceResourceTiming
    PerformanceScriptTiming PerformanceServerTiming PerformanceSoftNavigation PerformanceTimingConfidence
    PeriodicSyncManager PeriodicWave PermissionStatus Permissions PermissionsPolicy PictureInPictureEvent
    PictureInPictureWindow Plugin PluginArray Presentation PresentationAvailability
    PresentationConnection PresentationConnectionAvailableEvent PresentationConnectionCloseEvent
    PresentationConnectionList PresentationReceiver PresentationRequest PressureObserver PressureRecord
    Profiler ProtectedAudience PublicKeyCredential PushManager PushSubscription PushSubscriptionOptions
    QuotaExceededError RTCCertificate RTCDTMFSender RTCDTMFToneChangeEvent RTCDataChannel
    RTCDataChannelEvent RTCDtlsTransport RTCEncodedAudioFrame RTCEncodedVideoFrame RTCError RTCErrorEvent
    RTCIceCandidate RTCIceTransport RTCPeerConnection RTCPeerConnectionIceErrorEvent
    RTCPeerConnectionIceEvent RTCRtpReceiver RTCRtpScriptTransform RTCRtpSender RTCRtpTransceiver
    RTCSctpTransport RTCSessionDescription RTCStatsReport RTCTrackEvent RelativeOrientationSensor
    RemotePlayback ReportBody ReportingObserver RestrictionTarget SVGAngle SVGAnimateElement
    SVGAnimateMotionElement SVGAnimateTransformElement SVGAnimatedAngle SVGAnimatedBoolean
    SVGAnimatedEnumeration SVGAnimatedInteger SVGAnimatedLengthList SVGAnimatedNumber
    SVGAnimatedNumberList SVGAnimatedPreserveAspectRatio SVGAnimationElement
    SVGComponentTransferFunctionElement SVGFEBlendElement SVGFEColorMatrixElement
    SVGFEComponentTransferElement SVGFECompositeElement SVGFEConvolveMatrixElement
    SVGFEDiffuseLightingElement SVGFEDisplacementMapElement SVGFEDistantLightElement
    SVGFEDropShadowElement SVGFEFloodElement SVGFEFuncAElement SVGFEFuncBElement SVGFEFuncGElement
    SVGFEFuncRElement SVGFEGaussianBlurElement SVGFEImageElement SVGFEMergeElement SVGFEMergeNodeElement
    SVGFEMorphologyElement SVGFEOffsetElement SVGFEPointLightElement SVGFESpecularLightingElement
    SVGFESpotLightElement SVGFETileElement SVGFETurbulenceElement SVGLengthList SVGMPathElement SVGMatrix
    SVGNumber SVGNumberList SVGPoint SVGPointList SVGPreserveAspectRatio SVGSetElement SVGStringList
    SVGSwitchElement SVGUnitTypes SVGViewElement Sanitizer Scheduling ScreenDetailed ScreenDetails
    ScriptProcessorNode ScrollTimeline SecurityPolicyViolationEvent Sensor
    SensorErrorEvent Serial SerialPort ServiceWorker ServiceWorkerContainer ServiceWorkerRegistration
    SnapEvent SourceBuffer SourceBufferList SpeechGrammar SpeechGrammarList
    SpeechRecognition SpeechRecognitionErrorEvent SpeechRecognitionEvent SpeechRecognitionPhrase
    SpeechSynthesis SpeechSynthesisErrorEvent SpeechSynthesisEvent SpeechSynthesisUtterance
    SpeechSynthesisVoice StereoPannerNode StorageBucket StorageBucketManager StylePropertyMap
    StylePropertyMapReadOnly Subscriber Summarizer SyncManager TEMPORARY TaskAttributionTiming Temporal
    TextFormat TextFormatUpdateEvent TextTrack TextTrackCue TextTrackCueList TextTrackList
    TextUpdateEvent TimeRanges TimelineTrigger TimelineTriggerRange TimelineTriggerRangeList TrackEvent
    Translator TrustedHTML TrustedScript TrustedScriptURL TrustedTypePolicy TrustedTypePolicyFactory
    URLPattern USB USBAlternateInterface USBConfiguration USBConnectionEvent USBDevice USBEndpoint
    USBInTransferResult USBInterface USBIsochronousInTransferPacket USBIsochronousInTransferResult
    USBIsochronousOutTransferPacket USBIsochronousOutTransferResult USBOutTransferResult UserActivation
    VTTCue VideoColorSpace VideoDecoder VideoEncoder VideoFrame VideoPlaybackQuality ViewTimeline
    ViewTransition ViewTransitionTypeSet Viewport VirtualKeyboard VirtualKeyboardGeometryChangeEvent
    VisibilityStateEntry WGSLLanguageFeatures WakeLock WakeLockSentinel WaveShaperNode
    WebAssembly WebGL2RenderingContext WebGLActiveInfo WebGLBuffer WebGLContextEvent WebGLFramebuffer
    WebGLObject WebGLProgram WebGLQuery WebGLRenderbuffer WebGLRenderingContext WebGLSampler WebGLShader
    WebGLShaderPrecisionFormat WebGLSync WebGLTexture WebGLTransformFeedback WebGLUniformLocation
    WebGLVertexArrayObject WebSocketError WebSocketStream WebTransport WebTransportBidirectionalStream
    WebTransportDatagramDuplexStream WebTransportError WindowControlsOverlay
    WindowControlsOverlayGeometryChangeEvent Worklet XRAnchor XRAnchorSet XRBoundedReferenceSpace
    XRCPUDepthInformation XRCamera XRCompositionLayer XRCubeLayer XRCylinderLayer XRDOMOverlayState
    XRDepthInformation XREquirectLayer XRFrame XRHand XRHitTestResult XRHitTestSource XRInputSource
    XRInputSourceArray XRInputSourceEvent XRInputSourcesChangeEvent XRJointPose XRJointSpace XRLayer
    XRLayerEvent XRLightEstimate XRLightProbe XRPlane XRPlaneSet XRPose XRProjectionLayer XRQuadLayer
    XRRay XRReferenceSpace XRReferenceSpaceEvent XRRenderState XRRigidTransform XRSession XRSessionEvent
    XRSpace XRSubImage XRSystem XRTransientInputHitTestResult XRTransientInputHitTestSource XRView
    XRViewerPose XRViewport XRVisibilityMaskChangeEvent XRWebGLBinding XRWebGLDepthInformation
    XRWebGLLayer XRWebGLSubImage XSLTProcessor caches captureEvents clientInformation cookieStore
    crashReport credentialless documentPictureInPicture external fence fetchLater find getScreenDetails
    launchQueue locationbar menubar moveBy moveTo navigation offscreenBuffering originAgentCluster
    personalbar print queryLocalFonts releaseEvents requestResize resizeBy resizeTo scrollbars
    showDirectoryPicker showOpenFilePicker showSaveFilePicker speechSynthesis statusbar styleMedia
    toolbar viewport when`,
};
