"""How much of the machine there is to use."""


def usable_cores() -> int:
    """Unlike `os.cpu_count`, OpenCV honours this process's affinity and its container's quota."""
    import cv2  # A batch's worker sets its thread limits first.

    return cv2.getNumberOfCPUs()
