; The AdLib: nine channels of FM sound.
;
; A channel is two sine waves, called operators. The carrier is what you hear.
; The modulator bends the carrier's wave, and the louder it is, the brighter the
; tone. Each has an envelope, which says how fast it swells and fades.

%ifndef ADLIB_INC
%define ADLIB_INC

ADLIB_INDEX             equ 388h        ; a port; the one after it takes data

; An operator's registers are 20h apart, at these numbers plus the operator's.
; For channels 0 to 2, the modulator's number is the channel's.
FIRST_OPERATOR_REGISTER equ 20h
OPERATOR_REGISTER_STEP  equ 20h
OPERATOR_REGISTERS      equ 4           ; multiple, level, and two of envelope
CARRIER                 equ 3           ; its number, less the modulator's

; A channel's registers are at these numbers plus the channel's.
PITCH_LOW               equ 0A0h
KEY_AND_OCTAVE          equ 0B0h        ; also holds the top two bits of pitch
KEY_DOWN                equ 20h

        section .text

; write_adlib: sets a register.
;   In:       AL = the register, AH = its value
;   Clobbers: CX, DX
write_adlib:
        push    ax
        mov     dx, ADLIB_INDEX
        out     dx, al
        mov     cx, 6                   ; the chip needs 3.3 microseconds now,
        call    .wait
        inc     dx
        mov     al, ah
        out     dx, al
        dec     dx
        mov     cx, 35                  ; and 23 now
        call    .wait
        pop     ax
        ret
.wait:
        in      al, dx                  ; this is slow on a PC of any speed
        loop    .wait
        ret

; set_instrument: gives a channel its tone.
;   In:       BL = the channel, 0 to 2
;             SI = a modulator's and a carrier's value for each register in turn
;   Clobbers: AX, CX, DX, SI
set_instrument:
        mov     al, FIRST_OPERATOR_REGISTER
.next:
        push    ax
        add     al, bl
        mov     ah, [si]
        call    write_adlib
        add     al, CARRIER
        mov     ah, [si + 1]
        call    write_adlib
        add     si, 2
        pop     ax
        add     al, OPERATOR_REGISTER_STEP
        cmp     al, FIRST_OPERATOR_REGISTER + OPERATOR_REGISTERS * OPERATOR_REGISTER_STEP
        jb      .next
        ret

; play_note: strikes a key on a channel.
;   In:       BL = the channel; AL = 12 * the octave + the semitones above C
;   Clobbers: AX, CX, DX, DI
play_note:
        xor     ah, ah
        mov     cl, 12
        div     cl
        mov     cl, ah
        xor     ch, ch
        mov     di, cx
        shl     di, 1
        mov     di, [pitches + di]
        shl     al, 1                   ; the octave lies just above the pitch
        shl     al, 1
        mov     ah, al
        xor     al, al
        or      di, ax

        mov     ax, di                  ; a key must come up to be struck again
        mov     al, KEY_AND_OCTAVE
        add     al, bl
        push    ax
        call    write_adlib
        mov     ax, di
        mov     ah, al
        mov     al, PITCH_LOW
        add     al, bl
        call    write_adlib
        pop     ax
        or      ah, KEY_DOWN
        jmp     write_adlib

        section .data

; From C up to B: the frequency in octave 4, times 65536 / 49716. A is 440 Hz.
pitches:        dw 345, 365, 387, 410, 435, 460, 488, 517, 547, 580, 614, 651

%endif
