; The registers of COM1.

DATA            equ 3F8h
ENABLE          equ 3F9h
CAUSE           equ 3FAh
FIFO_CONTROL    equ 3FAh
LINE_CONTROL    equ 3FBh
MODEM_CONTROL   equ 3FCh
LINE_STATUS     equ 3FDh
MODEM_STATUS    equ 3FEh
SCRATCH         equ 3FFh

; Takes a port and bytes to write. Clobbers AL and DX.
%macro put 2-*
        mov     dx, %1
%rep %0 - 1
        outb    dx, %2
%rotate 1
%endrep
%endmacro
