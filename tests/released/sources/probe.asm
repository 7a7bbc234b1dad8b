; Looks for hardware and drivers in the usual ways. The first release has none of them.

%include "results.inc"

; read_port PORT...
%macro read_port 1-*
%rep %0
        mov     dx, %1
        in      al, dx
        keep    ax
%rotate 1
%endrep
%endmacro

; write_port PORT, VALUE
%macro write_port 2
        mov     dx, %1
        mov     al, %2
        out     dx, al
%endmacro

        cpu     8086
        org     100h

        write_port 388h, 04h                    ; AdLib: start timer 1, and see whether it runs out.
        write_port 389h, 21h
        hlt
        read_port 388h, 38Ah, 220h, 228h
        write_port 226h, 1                      ; Sound Blaster: reset it, and read its answer and its mixer.
        write_port 226h, 0
        hlt
        read_port 22Eh, 22Ah, 22Ch
        write_port 224h, 80h
        read_port 225h
        write_port 331h, 0FFh                   ; MPU-401: reset it.
        read_port 331h, 330h
        write_port 0Ch, 0                       ; DMA: does an address read back?
        write_port 02h, 55h
        write_port 02h, 55h
        write_port 83h, 05h
        read_port 02h, 83h, 08h, 0D0h
        write_port 201h, 0                      ; The joystick, the printer port and COM1.
        write_port 378h, 55h
        write_port 3FFh, 55h
        read_port 201h, 378h, 379h, 3F8h, 3FDh, 3FFh

        int     11h
        keep    ax
        xor     dx, dx
        service 14h, 0300h
        keep    ax
        service 15h, 8400h                      ; the joystick
        keep_carry
        service 15h, 8800h                      ; extended memory
        keep    ax
        service 2Fh, 4300h                      ; XMS
        keep    ax
        service 67h, 4000h                      ; EMS
        keep    ax
        mov     di, buffer
        service 10h, 4F00h                      ; VESA
        keep    ax
        mov     bx, 101h
        service 10h, 4F02h
        keep    ax

; The name of an EMS driver, and the port addresses in the BIOS data area.
        service 21h, 3567h
        mov     ax, [es:0Ah]
        sub     ax, 'EM'
        cmp     ax, 1
        keep_carry
        mov     dx, ems_device
        service 21h, 3D00h
        keep_carry
        xor     ax, ax
        mov     es, ax
        mov     ax, [es:400h]
        mov     bx, [es:408h]
        keep    ax, bx

; The length of the environment, which BLASTER would add to.
        mov     es, [2Ch]
        xor     di, di
        xor     ax, ax
        mov     cx, -1
.variable:
        repne scasb
        scasb
        jne     .variable
        keep    di
        finish  0

ems_device:
        db      "EMMXXXX0", 0
buffer:
