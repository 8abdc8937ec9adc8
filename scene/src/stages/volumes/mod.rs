//! Sampling regions of bodies with layered depth images, in software or on the GPU.

#[cfg(feature = "gpu")]
mod device;
mod software;
mod stage;
mod task;

#[cfg(feature = "gpu")]
pub(crate) use device::Device;
pub(crate) use stage::VolumeStage;
#[cfg(not(feature = "gpu"))]
pub(crate) use task::NoDevice as Device;
